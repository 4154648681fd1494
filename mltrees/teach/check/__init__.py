"""Is this a tree that the stated algorithm could have produced, and if not, where and why?

Start reading at `marking`. Files are sorted by student (`exports`, `submissions`), and the trees
in their text (`documents`, `attempts`) are put into the data's words (`names`). The rows are sent
down each (`student_tree`), and each node is judged on the rows that reach it (`growth`, `pruning`).
Known mistakes are tried, to find a likely cause (`causes`). `marker` settles the verdict and the
score, and `sheets` marks an exercise's other answers.
"""
