export type TypeSyntax =
  /** A typedef's name, or keywords in a fixed order: `unsigned long`. */
  | { kind: "named"; name: string; trusted: boolean }
  | { kind: "struct"; tag: string | null; fields: Declarator[] | null }
  | { kind: "enum"; tag: string | null; members: Enumerator[] | null }
  | { kind: "pointer"; to: TypeSyntax }
  | { kind: "array"; of: TypeSyntax; length: Expression | null }
  | { kind: "function"; result: TypeSyntax; parameters: Declarator[]; variadic: boolean }
  | { kind: "unsupported"; what: string };

export interface Enumerator {
  name: string;
  line: number;
  value: Expression | null;
}

export interface Declarator {
  /** Empty in a cast, and for a parameter without a name. */
  name: string;
  line: number;
  type: TypeSyntax;
  initializer: Expression | null;
}

export interface Declaration {
  /** `static`, `const`, `typedef` and the like. */
  qualifiers: Set<string>;
  base: TypeSyntax;
  declarators: Declarator[];
  body: Block | null;
}

export interface Initializer {
  /** `.field =` or `[index] =`. */
  designator: string | Expression | null;
  value: Expression;
}

export type Expression =
  | { kind: "number"; text: string }
  | { kind: "string"; value: string }
  | { kind: "name"; name: string; trusted: boolean }
  /** `model.NAME`, in an adapter. */
  | { kind: "model"; name: string }
  | { kind: "unary" | "postfix"; operator: string; operand: Expression }
  | { kind: "binary" | "assignment"; operator: string; left: Expression; right: Expression }
  | { kind: "conditional"; test: Expression; whenTrue: Expression; whenFalse: Expression }
  | { kind: "call"; callee: Expression; args: Expression[] }
  | { kind: "member"; object: Expression; field: string; arrow: boolean; trusted: boolean }
  | { kind: "index"; array: Expression; index: Expression }
  | { kind: "cast"; type: TypeSyntax; operand: Expression }
  | { kind: "sizeof"; type: TypeSyntax | null; operand: Expression | null }
  | { kind: "offsetof"; type: TypeSyntax; field: string }
  | { kind: "braces"; items: Initializer[] };

export interface Lines {
  line: number;
  endLine: number;
}

export type Block = Lines & { kind: "block"; body: Statement[] };

export type Statement =
  | Block
  | (Lines &
      (
        | { kind: "expression"; expression: Expression }
        | { kind: "declaration"; declaration: Declaration }
        | { kind: "if"; test: Expression; then: Statement; otherwise: Statement | null }
        | {
            kind: "loop";
            start: Statement | null;
            test: Expression | null;
            update: Expression | null;
            body: Statement;
            /** For `do`, the line of its test. */
            testsAt: number | null;
          }
        | { kind: "switch"; subject: Expression; body: Statement }
        /** Without a value, `default`. */
        | { kind: "case"; value: Expression | null }
        | { kind: "label" | "goto"; name: string }
        | { kind: "break" | "continue" | "empty" }
        | { kind: "return"; value: Expression | null }
        | { kind: "try"; body: Statement; handler: Statement; always: boolean }
        /** One step, in an adapter. */
        | { kind: "atomic"; body: Statement }
        | { kind: "unreadable"; reason: string }
      ));
