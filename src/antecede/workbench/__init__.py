"""The annotation workbench.

`storage/` holds a project, `operations/` edits one layer of it, `adjudication/` merges layers into
gold, and `project/` acts on the whole. `routes/` exposes them to the browser code in `pages/`.
"""
