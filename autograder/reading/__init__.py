"""Reading a file as cells, whatever tool saved it. Nothing here knows a lesson, or runs code."""
