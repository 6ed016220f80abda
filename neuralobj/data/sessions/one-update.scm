;; One example for one epoch: the delta rule by itself.
(define N (create-neural-net 2 1 #:epochs 1))
(define train-data
  '((#(0.5 -1.5) #(0.9))))
(N 'test train-data)
(N 'train train-data)
(N 'test train-data)
