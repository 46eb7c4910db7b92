"""The command line, the job bodies, and the processes that run them."""
