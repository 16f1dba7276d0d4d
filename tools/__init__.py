"""The maintainers' generators and measuring scripts."""
