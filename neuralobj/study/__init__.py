"""How well the two-layer net learns a table: evaluate, compare and predictors.

problem     from the arguments to a table         predictor   a fit to all the rows; and `saved`
folds       which rows are held out               evaluation  scores; and their `intervals`
scales      from columns to a net's numbers       comparing   settings; and their `curves`
recipes     from scaled rows to trained nets      reports     the wording of both
running     many fits, on cores or an executor    plots       the pictures of both
"""
