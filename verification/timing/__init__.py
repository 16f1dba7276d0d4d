"""Runs with different secrets and the same permitted leaks have the same control trace."""
