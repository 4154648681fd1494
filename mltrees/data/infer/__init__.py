"""Stage 2: all the guessing. Each answer is plain data; where there is none, the user is asked."""
