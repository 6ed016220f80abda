"""How well the two-layer net learns a table: evaluate, compare and predictors.

The data flows through problem, folds, scales and recipes, and running shares out that work.
It ends in a predictor (saved), an evaluation (intervals) or a comparing of settings (curves).
"""
