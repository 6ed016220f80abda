;; Every number of one epoch, exact ones among them; the test after it shows that nothing changed.
(define N (create-neural-net 2 1))
(define train-data
  '((#(1 -1) #(1))
    (#(-1 -1) #(0))
    (#(0 1/2) #(1))))
(N 'trace train-data)
(N 'test train-data)
