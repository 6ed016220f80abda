#lang racket/base
;; Loads the files named on the command line, then calls their functions on request.
;; It only calls and reports. solution.py describes the protocol.

(require racket/list racket/port racket/string)

(define requests (current-input-port))
(define reports (current-output-port))
(define folder (vector-ref (current-command-line-arguments) 0))
(define troubles '()) ; why definitions could not be loaded
(define net #f) ; the procedure that a call last returned

(define (json x)
  (cond [(real? x) (if (rational? (* 1.0 x)) (number->string (* 1.0 x)) "NaN")]
        [(or (void? x) (not x)) "null"]
        [(list? x) (format "[~a]" (string-join (map json x) ","))]
        [(string? x)
         (define (escape c) (substring (number->string (+ #x10000 (min #xFFFD (char->integer c))) 16) 1))
         (format "\"~a\"" (string-append* (for/list ([c x]) (string-append "\\u" (escape c)))))]
        [else (json (format "~a" x))]))

(define (report . items)
  (flush-output (current-error-port))
  (fprintf reports "\nneuralobj ~a\n" (json items))
  (flush-output reports))

(define (explain e) (if (exn? e) (exn-message e) (format "~a" e)))
(define (head form) (and (pair? form) (pair? (cdr form)) (car form)))
(define (defined-name form) ; of a procedure
  (and (eq? (head form) 'define)
       (cond [(pair? (cadr form)) (and (symbol? (caadr form)) (caadr form))]
             [else (and (pair? (cddr form)) (memq (head (caddr form)) '(lambda λ)) (cadr form))])))

(define (read-forms file)
  (define in (open-input-string (regexp-replace #px"(?m:^\\s*#(lang|!).*$)" (file->text file) "")))
  (port-count-lines! in)
  (let next ()
    (define form (with-handlers ([exn:fail? (lambda (e) (set! troubles (cons (explain e) troubles)) #f)])
                   (read in)))
    (define beside (and (memq (head form) '(load require)) (string? (cadr form))
                        (path->complete-path (cadr form) folder)))
    (cond [(eof-object? form) '()]
          [(eq? (head form) 'module) (append (cdddr form) (next))]
          [(and beside (file-exists? beside)) (append (read-forms beside) (next))]
          [else (cons form (next))])))

(define (file->text file) (call-with-input-file file port->string))

(define (evaluate form)
  ;; A test call at the top level could run for minutes.
  (define (run)
    (with-handlers ([void (lambda (e) (when (defined-name form) (set! troubles (cons (explain e) troubles))))])
      (eval form)))
  (define worker (thread run))
  (sync/timeout (if (or (defined-name form) (eq? (head form) 'require)) #f 1) worker)
  (kill-thread worker))

(define (lookup name) (namespace-variable-value (string->symbol name) #f (lambda () #f)))

(define (arity name)
  (define counts (filter (lambda (n) (procedure-arity-includes? (lookup name) n))
                         (if (procedure? (lookup name)) (range 100) '())))
  (and (pair? counts) (list (first counts) (last counts))))

(define (call name stand-ins arguments)
  (define originals (map lookup stand-ins))
  (define (install! name f) (namespace-set-variable-value! (string->symbol name) f))
  (for ([its-name stand-ins])
    (install! its-name (lambda arguments (report "stand-in" its-name arguments) (read requests))))
  (with-handlers ([void (lambda (e) (report "error" (explain e)))])
    (define values (call-with-values (lambda () (apply (if (equal? name "net") net (lookup name)) arguments)) list))
    (when (and (equal? name "create-neural-net") (pair? values)) (set! net (car values)))
    (report "value" (and (pair? values) (car values))))
  (for-each install! stand-ins originals))

;; What older Schemes have, and Racket has not.
(define older-schemes
  '(begin (require (only-in racket/base [if two-armed-if])
                   (only-in racket/unsafe/ops
                            [unsafe-set-immutable-car! set-car!] [unsafe-set-immutable-cdr! set-cdr!]))
          (define-syntax if
            (syntax-rules () [(_ test yes) (when test yes)] [(_ test yes no) (two-armed-if test yes no)]))
          (define 1+ add1) (define square sqr) (define nil '())))

(parameterize ([current-namespace (make-base-namespace)]
               [current-input-port (open-input-string "")]
               [current-output-port (current-error-port)]
               [exit-handler (lambda (_) (error "it calls exit"))])
  (namespace-require 'racket)
  (eval older-schemes)
  (define forms (append-map read-forms (cdr (vector->list (current-command-line-arguments)))))
  ;; As in a module, a procedure may be used above its definition, even if Racket has one so named.
  (for ([name (filter-map defined-name forms)]) (namespace-set-variable-value! name #f #t))
  (parameterize ([current-output-port (open-output-nowhere)]) (for-each evaluate forms))
  (report "value" (list (map arity (read requests)) (reverse troubles)))
  (for ([request (in-port read requests)]) (apply call request)))
