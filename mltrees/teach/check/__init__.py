"""Is this a tree that the stated algorithm could have produced, and if not, where and why?

Start reading at `marking`. A submission's names are matched to the data's (`names`), the rows are
sent down it (`student_tree`), and each node is judged on the rows that reach it (`growth`,
`pruning`). Then known mistakes are tried, to find a likely cause (`causes`).
"""
