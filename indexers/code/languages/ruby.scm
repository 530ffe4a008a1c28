(class name: (_) @name) @definition.class
(module name: (_) @name) @definition.module
(program (method name: (_) @name) @definition.function)
(method name: (_) @name) @definition.method
(singleton_method name: (_) @name) @definition.method
(alias name: (_) @name) @definition.method
(assignment left: (constant) @name) @definition.constant
(call
  method: (identifier) @_macro
  arguments: (argument_list (simple_symbol) @name)
  (#any-of? @_macro "attr_reader" "attr_writer" "attr_accessor")) @definition.field
(call
  method: (identifier) @_runner
  arguments: (argument_list . [(string) (constant) (scope_resolution) (simple_symbol)] @name)
  block: (_) @body
  (#any-of? @_runner "describe" "context" "feature" "shared_examples")) @definition.suite
(call
  method: (identifier) @_runner
  arguments: (argument_list . (string) @name)
  block: (_) @body
  (#any-of? @_runner "it" "test" "specify" "scenario")) @definition.test
(comment) @comment
