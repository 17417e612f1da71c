"""English without a model: reading it as formulas.

A sentence is cut into `tokens`, and `parsing` makes a `tree` of them. `meaning` turns the tree into a formula, with one
part for each job (`phrases`, `predicates`, `amounts`), all of which write to one `discourse`. `reader` then holds the
sentences against each other (`clashes`, `sort_inference`), and `builtin` writes the edits, with the `assumptions` that
the text leaves unsaid.
"""
