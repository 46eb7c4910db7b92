"""Commands that run before Django starts. Each module has a `main(argv) -> int`."""
