;; A trace starts from the current weights, prints a matrix row by row, and is always one epoch.
(define N (create-neural-net 3 2 #:learning-rate 0.7 #:epochs 2))
(define train-data
  '((#(0.7 -0.3 1.1) #(0.2 0.9))
    (#(-1.3 0.6 0.4) #(0.8 0.3))))
(N 'train train-data)
(N 'trace train-data)
(N 'train train-data)
(N 'test train-data)
(define N (create-neural-net 1 1 #:epochs 0))
(N 'trace '((#(0.7) #(0.2))))
