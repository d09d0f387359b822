// The model language's syntax tree. Its nodes are named as in ESTree.
import type { Span } from "./source";

type Of<Type extends string, Fields = object> = Span & { type: Type } & Fields;

export type Identifier = Of<"Identifier", { name: string }>;
export type NumericLiteral = Of<"NumericLiteral", { value: number }>;
export type StringLiteral = Of<"StringLiteral", { value: string }>;
/** There is one more of the texts than of the expressions between them. */
export type TemplateLiteral = Of<"TemplateLiteral", { texts: string[]; expressions: Expression[] }>;
export type ObjectProperty = Of<"ObjectProperty", { name: string; value: Expression }>;
export type MemberExpression = Of<"MemberExpression", { object: Expression; property: Identifier }>;
export type IndexExpression = Of<"IndexExpression", { object: Expression; index: Expression }>;
export type CallExpression = Of<
  "CallExpression",
  { callee: Expression; typeArguments: Type[] | null; arguments: Expression[] }
>;
export type UnaryExpression = Of<"UnaryExpression", { operator: string; argument: Expression }>;
export type UpdateExpression = Of<
  "UpdateExpression",
  { operator: string; prefix: boolean; argument: Expression }
>;
type Operands = { operator: string; left: Expression; right: Expression };
export type BinaryExpression = Of<"BinaryExpression", Operands>;
export type LogicalExpression = Of<"LogicalExpression", Operands>;
export type AssignmentExpression = Of<"AssignmentExpression", Operands>;
export type ConditionalExpression = Of<
  "ConditionalExpression",
  { test: Expression; consequent: Expression; alternate: Expression }
>;

export type Expression =
  | Identifier
  | NumericLiteral
  | StringLiteral
  | TemplateLiteral
  | MemberExpression
  | IndexExpression
  | CallExpression
  | UnaryExpression
  | UpdateExpression
  | BinaryExpression
  | LogicalExpression
  | AssignmentExpression
  | ConditionalExpression
  | Of<"BooleanLiteral", { value: boolean }>
  | Of<"NullLiteral">
  | Of<"ObjectExpression", { properties: ObjectProperty[] }>
  | Of<"ArrowFunctionExpression", { body: BlockStatement | Expression }>
  | Of<"SequenceExpression", { expressions: Expression[] }>
  | Of<"AsExpression", { expression: Expression; annotation: Type }>
  | Of<"NonNullExpression", { expression: Expression }>;

/** `number`, `void` and `null` are names like any other. */
export type TypeReference = Of<"TypeReference", { id: Identifier; typeArguments: Type[] | null }>;
export type UnionType = Of<"UnionType", { types: Type[] }>;

export type Type =
  | TypeReference
  | UnionType
  | Of<"LiteralType", { literal: Expression }>
  | Of<"TypeQuery", { id: Identifier }>
  | Of<"ArrayType", { element: Type }>
  | Of<"FunctionType", { result: Type }>;

export type ObjectPattern = Of<"ObjectPattern", { members: Identifier[] }>;
export type VariableDeclarator = Of<
  "VariableDeclarator",
  { id: Identifier | ObjectPattern; annotation: Type | null; init: Expression | null }
>;
export type VariableDeclaration = Of<
  "VariableDeclaration",
  { kind: string; declare: boolean; declarations: VariableDeclarator[] }
>;
export type Parameter = Of<
  "Parameter",
  { id: Identifier; optional: boolean; annotation: Type | null; fallback: Expression | null }
>;
type Signature = { id: Identifier; params: Parameter[]; result: Type | null };
export type FunctionDeclaration = Of<"FunctionDeclaration", Signature & { body: BlockStatement }>;
export type FunctionSignature = Of<"FunctionSignature", Signature>;
export type Field = Of<"Field", { id: Identifier; annotation: Type }>;
export type InterfaceDeclaration = Of<"InterfaceDeclaration", { id: Identifier; fields: Field[] }>;
export type EnumMember = Of<"EnumMember", { name: string; initializer: Expression | null }>;
export type EnumDeclaration = Of<"EnumDeclaration", { id: Identifier; members: EnumMember[] }>;
export type TypeDeclaration =
  | InterfaceDeclaration
  | EnumDeclaration
  | Of<"TypeAliasDeclaration", { id: Identifier; annotation: Type }>;

export type BlockStatement = Of<"BlockStatement", { body: Statement[] }>;
export type IfStatement = Of<
  "IfStatement",
  { test: Expression; consequent: Statement; alternate: Statement | null }
>;
/** Also a `while` loop, which has only a test. */
export type ForStatement = Of<
  "ForStatement",
  {
    init: VariableDeclaration | Expression | null;
    test: Expression | null;
    update: Expression | null;
    body: Statement;
  }
>;
export type DoWhileStatement = Of<"DoWhileStatement", { body: Statement; test: Expression }>;
export type ForOfStatement = Of<
  "ForOfStatement",
  { element: Identifier; array: Expression; body: Statement }
>;
export type SwitchCase = Of<"SwitchCase", { test: Expression | null; consequent: Statement[] }>;
export type SwitchStatement = Of<
  "SwitchStatement",
  { discriminant: Expression; cases: SwitchCase[] }
>;
export type ReturnStatement = Of<"ReturnStatement", { argument: Expression | null }>;
export type TryStatement = Of<
  "TryStatement",
  { block: BlockStatement; handler: BlockStatement | null; finalizer: BlockStatement | null }
>;

export type Statement =
  | VariableDeclaration
  | FunctionDeclaration
  | FunctionSignature
  | TypeDeclaration
  | BlockStatement
  | IfStatement
  | ForStatement
  | DoWhileStatement
  | ForOfStatement
  | SwitchStatement
  | ReturnStatement
  | TryStatement
  | Of<"ExpressionStatement", { expression: Expression }>
  | Of<"BreakStatement">
  | Of<"ContinueStatement">
  | Of<"EmptyStatement">;

export type Program = Of<"Program", { body: Statement[] }>;

export type Node =
  | Program
  | Statement
  | Expression
  | Type
  | ObjectProperty
  | ObjectPattern
  | VariableDeclarator
  | Parameter
  | Field
  | EnumMember
  | SwitchCase;

function isNode(value: unknown): value is Node {
  return typeof value === "object";
}

export function childrenOf(node: Node): Node[] {
  const children: Node[] = [];
  for (const key in node) {
    const value: unknown = node[key as keyof Node];
    if (typeof value !== "object" || key === "source") continue;
    if (Array.isArray(value)) children.push(...value.filter(isNode));
    else if (value) children.push(value as Node);
  }
  return children;
}

/** The names that a statement declares. */
export function declaredNames(node: Statement): string[] {
  if (node.type !== "VariableDeclaration") return "id" in node ? [node.id.name] : [];
  return node.declarations
    .flatMap(({ id }) => (id.type === "Identifier" ? id : id.members))
    .map(({ name }) => name);
}
