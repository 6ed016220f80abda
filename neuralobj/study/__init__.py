"""How well the two-layer net learns a table. The data flows down the left, and then the right.

problem   from the arguments to a table          predictor   a fit to all the rows; and `saved`
folds     which rows are held out                evaluation  a recipe's scores; and `intervals`
scales    from columns to a net's numbers        comparing   the differences between recipes
training  from scaled rows to trained nets       reports     the wording of both
running   many fits, on cores or an executor     plots       the pictures of both
"""
