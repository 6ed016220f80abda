;; The random generator: starting weights from a seed, and a new order in each epoch.
(define N (create-two-layer-net 2 3 1 #:seed 42 #:epochs 20))
(define train-data
  '((#(0.1 0.1) #(0.1))
    (#(0.9 0.1) #(0.9))
    (#(0.1 0.9) #(0.9))
    (#(0.9 0.9) #(0.1))))
(N 'test train-data)
(N 'train train-data)
(N 'test train-data)
(N 'train train-data)
(N 'test train-data)
