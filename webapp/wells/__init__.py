"""Projects, their members and their wells."""
