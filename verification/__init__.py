"""The long-running evidence of docs/security.md. Each module is a command."""
