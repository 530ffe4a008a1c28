(class_declaration declaration_kind: "extension" name: (_) @name) @container
(class_declaration declaration_kind: "struct" name: (_) @name) @definition.struct
(class_declaration declaration_kind: "enum" name: (_) @name) @definition.enum
(class_declaration name: (_) @name) @definition.class
(protocol_declaration name: (_) @name) @definition.interface
(function_declaration name: (simple_identifier) @name) @definition.function
(function_declaration name: _ @name (#match? @name "^\\W+$") (#not-match? @name "[(]")) @definition.function ; an operator
(protocol_function_declaration name: (simple_identifier) @name) @definition.method
(init_declaration "init" @name) @definition.constructor
(deinit_declaration "deinit" @name) @definition.method
(subscript_declaration "subscript" @name) @definition.method
(typealias_declaration (type_identifier) @name) @definition.type
(macro_declaration (simple_identifier) @name) @definition.macro
(property_declaration name: (pattern bound_identifier: (_) @name)) @definition.variable
(protocol_property_declaration name: (pattern bound_identifier: (_) @name)) @definition.field
(attribute) @leading
(comment) @comment
(multiline_comment) @comment
