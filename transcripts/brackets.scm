;; Weights that start at 0 keep the last bit of each update, so another order of operations shows.
(define N (create-neural-net 4 4 #:learning-rate 0.3 #:epochs 2))
(define train-data
  '((#(0.7 -0.3 1.1 0.9) #(0.2 0.9 0.4 0.7))
    (#(-1.3 0.6 0.4 -0.1) #(0.8 0.3 0.1 0.6))
    (#(0.2 1.7 -0.9 1.3) #(0.6 0.1 0.9 0.3))))
(N 'set-weights '((0.0 0.0 0.0 0.0) (0.0 0.0 0.0 0.0) (0.0 0.0 0.0 0.0) (0.0 0.0 0.0 0.0)))
(N 'trace train-data)
(N 'train train-data)
(displayln (N 'weights))
(N 'test train-data)
