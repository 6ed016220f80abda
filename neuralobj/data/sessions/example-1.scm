;; Training example 1: a thousand epochs, and the exact 1/2.
(define N (create-neural-net 2 1))
(define train-data
  '((#(-1 -1) #(0))
    (#(-1 1) #(1))
    (#(1 -1) #(1))
    (#(1 1) #(1))))
(N 'test train-data)
(N 'train train-data)
(N 'test train-data)
