;; What R5RS, R7RS, `#lang sicp` and MIT Scheme have, and Racket has not.
;; A solution's own definitions replace these.

(require (only-in racket/base [if two-armed-if] [random racket-random] [format racket-format])
         (only-in racket/unsafe/ops
                  [unsafe-set-immutable-car! set-car!] [unsafe-set-immutable-cdr! set-cdr!])
         (only-in racket
                  [add1 1+] [add1 inc] [sub1 -1+] [sub1 1-] [sub1 dec] [sqr square] [null nil]
                  [exact->inexact inexact] [inexact->exact exact] [exact-round round->exact]
                  [exact-floor floor->exact] [take list-head] [foldl fold] [foldr fold-right]
                  [andmap every] [ormap any] [reverse reverse!]
                  [build-list make-initialized-list] [build-list list-tabulate]
                  [build-vector make-initialized-vector] [vector-copy subvector]
                  [vector-take vector-head] [vector-drop vector-tail] [vector-map vector-for-each]
                  [writeln write-line] [writeln pp] [newline fresh-line] [void? default-object?]
                  [current-process-milliseconds runtime] [current-milliseconds real-time]
                  [define define-integrable] [void assert] [findf find] [append* concatenate]
                  [+ flo:+] [- flo:-] [* flo:*] [/ flo:/] [flush-output flush-output-port]))

(define-syntax if
  (syntax-rules () [(_ test yes) (when test yes)] [(_ test yes no) (two-armed-if test yes no)]))
(define-syntax-rule (named-lambda (name . parameters) body ...) (lambda parameters body ...))
(define-syntax define-field
  (syntax-rules ()
    [(_ name get) (define (get record) (hash-ref (mcdr record) 'name #f))]
    [(_ name get set)
     (begin (define-field name get) (define (set record x) (hash-set! (mcdr record) 'name x)))]))
(define-syntax-rule (define-record-type type (make given ...) is? (field ...) ...)
  (begin (define (make given ...) (mcons 'type (make-hasheq (list (cons 'given given) ...))))
         (define (is? x) (and (mpair? x) (eq? (mcar x) 'type)))
         (define-field field ...) ...))
(define-syntax-rule (fluid-let ([name value] ...) body ...)
  (let ([old (list name ...)])
    (set!-values (name ...) (values value ...))
    (begin0 (let () body ...) (set!-values (name ...) (apply values old)))))

(define unspecific (void))
(define (cube x) (* x x x))
(define (list-copy items) (map values items))
(define (list-set! items n x) (set-car! (list-tail items n) x))
(define (append! a b) (if (null? a) b (begin (set-cdr! (last-pair a) b) a)))
(define (iota count [start 0] [step 1]) (build-list count (lambda (n) (+ start (* n step)))))
(define (vector-grow v size) (vector-append v (make-vector (- size (vector-length v)))))
(define (except-last-pair items) (drop-right items 1))
(define (zip . lists) (apply map list lists))
(define (reduce f none items) (if (null? items) none (foldl f (car items) (cdr items))))
(define (reduce-left f none items) (reduce (lambda (x so-far) (f so-far x)) none items))
(define (fold-left f start . lists)
  (for/fold ([so-far start]) ([items (apply map list lists)]) (apply f so-far items)))
(define (string-pad-left text width) (~a text #:min-width width #:align 'right))
(define (string-pad-right text width) (~a text #:min-width width))
(define random
  (case-lambda [(top) (if (flonum? top) (* top (racket-random)) (racket-random top))]
               [others (apply racket-random others)]))
(define (format to . items)
  (apply (case to [(#t) printf] [(#f) racket-format] [else (curry racket-format to)]) items))
