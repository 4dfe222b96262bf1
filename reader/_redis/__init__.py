"""What replicas share through Redis or Valkey."""
