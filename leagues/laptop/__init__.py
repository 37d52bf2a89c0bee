"""The pages of a laptop in the hall: its address, its safety copies and a forgotten password."""
