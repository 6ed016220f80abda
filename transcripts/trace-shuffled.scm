;; A trace shuffles with a copy of the generator, and numbers each example by its place in the data.
(define N (create-two-layer-net 1 2 1 #:seed 5 #:epochs 2))
(define train-data
  '((#(0.7) #(0.2))
    (#(-1.3) #(0.8))
    (#(0.4) #(0.6))
    (#(1.6) #(0.9))))
(N 'trace train-data)
(N 'train train-data)
(N 'test train-data)
(N 'trace train-data)
(N 'train train-data)
(N 'test train-data)
