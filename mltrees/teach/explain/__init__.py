"""The worked arithmetic behind a tree.

Start reading at `explanation`. The numbers are gathered as plain `facts` (`tree_facts`,
`calculator`), put into a `document` (`*_wording`), and written in a format (`as_*`).
"""
