;; Every number of one epoch of backpropagation, in the order in which it is computed.
(define N (create-two-layer-net 2 2 1 #:shuffle #f))
(N 'set-weights '(((0.5 -1.0 1.5) (-0.5 2.0 0.25)) ((1.0 -2.0))))
(define train-data
  '((#(0.1 0.9) #(0.9))
    (#(0.9 0.9) #(0.1))))
(N 'trace train-data)
(N 'test train-data)
