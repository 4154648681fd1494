"""The worked arithmetic behind a tree.

Start reading at `explanation`. The numbers are gathered as plain `facts` (`tree_facts`, `working`),
and put into words (`*_wording`) as a `teach.document`, which can be written in any format.
"""
