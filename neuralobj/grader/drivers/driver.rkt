#lang racket/base
;; Loads a solution, then calls its functions on request.
;; It only calls and reports. solution.py describes the protocol.

(require racket/list racket/match racket/port racket/string)

(define-values (replies reports) (values (current-input-port) (current-output-port)))
(define printed (current-error-port))
(match-define (vector dialects folds-case ...) (current-command-line-arguments))
(define nets '()) ; that create-neural-net has returned, the latest first

(define (json x)
  (cond [(real? x) (if (rational? (* 1.0 x)) (number->string (* 1.0 x)) "NaN")]
        [(or (void? x) (not x)) "null"]
        [(list? x) (format "[~a]" (string-join (map json x) ","))]
        [(string? x)
         (define (escape c) (substring (number->string (+ #x10000 (min #xFFFD (char->integer c))) 16) 1))
         (format "\"~a\"" (string-append* (for/list ([c x]) (string-append "\\u" (escape c)))))]
        [else (json (format "~a" x))]))

;; Report, and read the reply.
(define (ask . items)
  (fprintf reports "\u1Eneuralobj ~a\n" (json items))
  (flush-output reports)
  (read replies))

(define (explain e) (if (exn? e) (exn-message e) (format "~a" e)))

;; The solution may keep, close or replace these ports, and our own stay as they are.
(define (with-own-ports action)
  (parameterize ([current-input-port (open-input-string "")]
                 [current-output-port (dup-output-port printed)]
                 [current-error-port (dup-output-port printed)]
                 [exit-handler (lambda (_) (error "it calls exit"))])
    (action)))

(define (read-forms text)
  (define plain
    (regexp-replaces text '([#px"#!optional\\s+([^][\\s()]+)" "[\\1 (void)]"]
                            [#px"(?m:^[ \t]*#(lang|!|reader).*$)" ""])))
  (define in (open-input-string plain 'line))
  (port-count-lines! in)
  (let next ()
    (match (with-handlers ([exn:fail:read? values])
             (parameterize ([read-case-sensitive (null? folds-case)]) (read in)))
      [(? eof-object?) '()]
      [(? exn? e)
       (define line (or (srcloc-line (car (exn:fail:read-srclocs e))) 1))
       (ask "form" line (list-ref (string-split plain "\n" #:trim? #f) (sub1 line)))
       (ask "done" (explain e))
       (next)]
      [`(module ,_ ,_ ,forms ...) (append forms (next))]
      [`(require ,specs ...) (append (for/list ([spec specs]) `(require ,spec)) (next))]
      [form (cons form (next))])))

(define (evaluate form)
  (match form
    [(or `(require ,(? string? file)) `(require (,(or 'file 'only-in) ,(? string? file) ,_ ...))
         `(include ,file))
     (load-beside file)]
    [`(,(or 'provide 'module+ 'import 'declare 'load-option) ,_ ...) (void)]
    [_ (eval form)]))

;; One form at a time, so that a bad one costs nothing else. As in a module, a procedure or a
;; structure may be used above its definition, even if Racket has one so named.
(define (load-beside file)
  (define forms (read-forms (or (ask "source" (format "~a" file)) (error "there is no file" file))))
  (for ([form forms])
    (match form
      [(or `(define (,(? symbol? name) . ,_) . ,_) `(define ,name (,(or 'lambda 'λ) . ,_)))
       (when (and (symbol? name) (not (lookup name))) (namespace-set-variable-value! name #f #t))]
      [_ (void)]))
  (define-values (early late)
    (partition (match-lambda [`(,(or 'require 'struct) . ,_) #t] [_ #f]) forms))
  (for ([form (append early late)] [place (in-naturals)])
    (when (ask "form" place (parameterize ([print-reader-abbreviations #t]) (format "~.s" form)))
      (ask "done" (with-handlers ([void explain]) (with-own-ports (lambda () (evaluate form))) #f)))))

(define (lookup name) (namespace-variable-value name #f (lambda () #f)))

(define (arity name)
  (define f (lookup (string->symbol name)))
  (define counts (filter (lambda (n) (and (procedure? f) (procedure-arity-includes? f n))) (range 100)))
  (and (pair? counts) (list (first counts) (last counts))))

;; What to report.
(define (call name stand-ins arguments)
  (define symbols (map string->symbol stand-ins))
  (define originals (map lookup symbols))
  (for ([symbol symbols])
    (namespace-set-variable-value! symbol (lambda arguments (ask "stand-in" symbol arguments))))
  (begin0
    (with-handlers ([void (lambda (e) (list "error" (explain e)))])
      (define f (if (number? name) (list-ref nets name) (lookup (string->symbol name))))
      (define results (with-own-ports (lambda () (call-with-values (lambda () (apply f arguments)) list))))
      (define value (and (pair? results) (car results)))
      (when (equal? name "create-neural-net") (set! nets (cons value nets)))
      (list "value" value))
    (for-each namespace-set-variable-value! symbols originals)))

(with-handlers ([exn:fail? (lambda (e) (ask "broken" (explain e)))])
  (parameterize ([current-namespace (make-base-namespace)])
    (namespace-require 'racket)
    (namespace-set-variable-value! 'load load-beside #t)
    (load dialects)
    (match-define (list names files) (read replies))
    (for-each load-beside files)
    (let next ([report (list "value" (map arity names))])
      (next (apply call (apply ask report))))))
