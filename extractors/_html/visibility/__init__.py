"""Which text a person could see, at once or after a click."""
