"""How dates are written. Django prefers its own English formats to those in the settings."""
