(function_definition name: (identifier) @name) @definition.function
(class_definition name: (identifier) @name) @definition.class
(type_alias_statement left: (type [(identifier) @name (generic_type (identifier) @name)])) @definition.type
(module (assignment left: (identifier) @name) @definition.variable)
(decorator) @leading
(comment) @comment
