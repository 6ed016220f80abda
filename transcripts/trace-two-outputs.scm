;; A trace with two outputs and three hidden units, so that every mistake in hdelta shows.
(define N (create-two-layer-net 2 3 2 #:learning-rate 0.3 #:shuffle #f))
(N 'set-weights '(((0.5 -1.0 1.5) (-0.5 2.0 0.25) (1.25 0.75 -1.5))
                  ((1.0 -2.0 0.5) (-0.75 1.25 1.75))))
(define train-data
  '((#(0.25 -0.75) #(0.9 0.2))
    (#(1.5 0.5) #(0.1 0.7))
    (#(-1.25 1.0) #(0.6 0.3))))
(N 'trace train-data)
(N 'test train-data)
