;; The same for backpropagation, with small weights.
(define N (create-two-layer-net 3 3 3 #:learning-rate 0.3 #:epochs 2 #:shuffle #f))
(define train-data
  '((#(0.7 -0.3 1.1) #(0.2 0.9 0.4))
    (#(-1.3 0.6 0.4) #(0.8 0.3 0.1))
    (#(0.2 1.7 -0.9) #(0.6 0.1 0.9))))
(N 'set-weights '(((0.0 0.0 0.0 0.0) (0.0 0.0 0.0 0.0) (0.0 0.0 0.0 0.0))
                  ((0.003 -0.007 0.011) (-0.013 0.006 0.004) (0.002 0.017 -0.009))))
(N 'trace train-data)
(N 'train train-data)
(displayln (N 'weights))
(N 'test train-data)
