"""The one seam to the network: the guarded client and its parts."""
