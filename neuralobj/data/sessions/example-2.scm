;; Training example 2: several outputs, each with weights of its own.
(define N (create-neural-net 4 2))
(define train-data
  '((#(1 0 0 0) #(0 1))
    (#(0 1 0 0) #(0 1))
    (#(0 0 1 0) #(1 0))
    (#(0 0 0 1) #(1 0))))
(N 'test train-data)
(N 'train train-data)
(N 'test train-data)
