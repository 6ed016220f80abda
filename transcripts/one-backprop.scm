;; One example for one epoch: backpropagation by itself, and the weights that it leaves.
(define N (create-two-layer-net 2 3 2 #:learning-rate 0.7 #:epochs 1 #:shuffle #f))
(N 'set-weights '(((0.5 -1.0 1.5) (-0.5 2.0 0.25) (1.25 0.75 -1.5))
                  ((1.0 -2.0 0.5) (-0.75 1.25 1.75))))
(define train-data
  '((#(0.25 -0.75) #(0.9 0.2))))
(N 'test train-data)
(N 'train train-data)
(displayln (N 'weights))
