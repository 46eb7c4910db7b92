"""Rock from drill-string vibration."""
