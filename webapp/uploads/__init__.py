"""Files as they were sent, and each pass of reading one."""
