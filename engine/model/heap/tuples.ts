/** @source heaptuple.c */

enum ValueKind {
  VALUE_NULL,
  VALUE_INTEGER,
  VALUE_BOOLEAN,
  /** `number` is its length. */
  VALUE_TEXT,
  /** A number that only `text` can hold. `number` is 1 if it is whole. */
  VALUE_WIDE,
  /** Such as now(). `text` stands for it, and `number` tells one call from another. */
  VALUE_UNCOMPUTED,
  // The rest occur only in statements: quoted text that also reads as another type, and DEFAULT.
  VALUE_QUOTED_INTEGER,
  VALUE_QUOTED_BOOLEAN,
  VALUE_DEFAULT,
}
const {
  VALUE_NULL,
  VALUE_INTEGER,
  VALUE_BOOLEAN,
  VALUE_TEXT,
  VALUE_WIDE,
  VALUE_UNCOMPUTED,
  VALUE_QUOTED_INTEGER,
  VALUE_QUOTED_BOOLEAN,
  VALUE_DEFAULT,
} = ValueKind;

interface ColumnValue {
  kind: ValueKind;
  number: number;
  text: Name;
}

/** Values of the last two are kept as they were written. */
enum TypeCategory {
  TYPCATEGORY_INTEGER,
  TYPCATEGORY_BOOLEAN,
  TYPCATEGORY_STRING,
  TYPCATEGORY_NUMERIC,
  TYPCATEGORY_USER,
}
const {
  TYPCATEGORY_INTEGER,
  TYPCATEGORY_BOOLEAN,
  TYPCATEGORY_STRING,
  TYPCATEGORY_NUMERIC,
  TYPCATEGORY_USER,
} = TypeCategory;

const INT8OID: Oid = 20;
const INT2OID: Oid = 21;
const INT4OID: Oid = 23;
const VARHDRSZ = 4;

interface AttributeData {
  /** "" once it is dropped. */
  attname: Name;
  /** Its name prints in double quotes. */
  quoted: boolean;
  typname: Name;
  typcategory: TypeCategory;
  atttypid: Oid;
  atttypmod: number;
  attnotnull: boolean;
  /** A bit for each of the table's unique indexes that it is part of. */
  indexes: number;
  /** A sequence gives its default. */
  serial: boolean;
  defval: ColumnValue;
  /** What rows from before the column have. */
  attmissingval: ColumnValue;
}

enum ReplicaIdentity {
  REPLICA_IDENTITY_DEFAULT,
  REPLICA_IDENTITY_NOTHING,
  REPLICA_IDENTITY_FULL,
  REPLICA_IDENTITY_INDEX,
}
const {
  REPLICA_IDENTITY_DEFAULT,
  REPLICA_IDENTITY_NOTHING,
  REPLICA_IDENTITY_FULL,
  REPLICA_IDENTITY_INDEX,
} = ReplicaIdentity;

/** A user table. Each record about one carries its definition of the time. */
interface RelationData {
  relid: Oid;
  relname: Name;
  /** Dropped columns count. */
  natts: number;
  attrs: FixedArray<AttributeData, typeof MAX_COLUMNS>;
  unique_indexes: FixedArray<Name, typeof MAX_UNIQUE_INDEXES>;
  /** The bits of these two indexes, or 0. */
  primary_key: number;
  identity_index: number;
  relreplident: ReplicaIdentity;
}

interface TupleData {
  values: FixedArray<ColumnValue, typeof MAX_COLUMNS>;
}

const InvalidAttrNumber = -1;

/** @source parse_relation.c */
function attnameAttNum(relation: RelationData, attname: Name): number {
  for (let i = 0; i < relation.natts; i++) {
    if (relation.attrs[i].attname === attname) return i;
  }
  return InvalidAttrNumber;
}

/** @helper */
function RequireAttribute(relation: RelationData, attname: Name): number {
  const attnum = attnameAttNum(relation, attname);
  if (attnum === InvalidAttrNumber)
    ereport(ERROR, `column "${attname}" of relation "${relation.relname}" does not exist`, {
      code: "42703",
    });
  return attnum;
}

/** @helper */
function CountLiveAttributes(relation: RelationData): number {
  let count = 0;
  for (const attr of relation.attrs) {
    if (attr.attname !== "") count++;
  }
  return count;
}

/**
 * The bit of the index that identifies rows to a subscriber, or 0.
 * @source relcache.c
 */
function RelationGetReplicaIndex(relation: RelationData): number {
  if (relation.relreplident === REPLICA_IDENTITY_INDEX) return relation.identity_index;
  return relation.relreplident === REPLICA_IDENTITY_DEFAULT ? relation.primary_key : 0;
}

/** @helper */
function IsIdentityAttribute(relation: RelationData, attnum: number): boolean {
  return (
    relation.relreplident === REPLICA_IDENTITY_FULL ||
    (relation.attrs[attnum].indexes & RelationGetReplicaIndex(relation)) !== 0
  );
}

/**
 * The row that a record wrote, with the columns that the table has now.
 * @quiet
 */
function heap_deform_tuple(version: XLogRecord, relation: RelationData, tuple: TupleData): void {
  copy(tuple, version.xact.heap.newtuple);
  for (let i = 0; i < relation.natts; i++) {
    if (relation.attrs[i].attname === "") clear(tuple.values[i]);
    else if (i >= version.xact.relation.natts)
      copy(tuple.values[i], relation.attrs[i].attmissingval);
  }
}

/**
 * Makes a statement's value one of the column's type.
 * @source parse_coerce.c
 */
function coerce_to_target_type(value: ColumnValue, attr: AttributeData): void {
  const kind = value.kind;
  const category = attr.typcategory;
  const isInteger = kind === VALUE_INTEGER || kind === VALUE_QUOTED_INTEGER;
  if (kind === VALUE_NULL || kind === VALUE_UNCOMPUTED) return;

  if (category === TYPCATEGORY_BOOLEAN) {
    if (kind === VALUE_INTEGER || kind === VALUE_WIDE) ReportWrongType(value, attr);
    if (kind === VALUE_TEXT || value.number > 1 || value.number < 0) ReportBadInput(value, attr);
    value.kind = VALUE_BOOLEAN;
    value.text = "";
  } else if (category === TYPCATEGORY_STRING || category === TYPCATEGORY_USER) {
    if (kind === VALUE_TEXT) {
      if (category === TYPCATEGORY_STRING && attr.atttypmod >= 0) CheckLength(value, attr);
    } else {
      if (value.text === "") NotComputed("a cast of a column's value to text");
      value.kind = VALUE_TEXT;
      value.number = 0;
    }
  } else if (kind === VALUE_BOOLEAN) {
    ReportWrongType(value, attr);
  } else if (isInteger) {
    if (attr.atttypid === INT2OID && (value.number > 32767 || value.number < -32768))
      ereport(ERROR, "smallint out of range", { code: "22003" });
    value.kind = VALUE_INTEGER;
    value.text = "";
  } else if (category === TYPCATEGORY_NUMERIC) {
    value.kind = VALUE_WIDE;
    value.number = 0;
  } else if (kind !== VALUE_WIDE) {
    ReportBadInput(value, attr);
  } else if (value.number === 0) {
    NotComputed("the rounding of a fraction");
  } else if (attr.atttypid !== INT8OID) {
    ereport(ERROR, `${attr.typname} out of range`, { code: "22003" });
  }
}

/** @helper */
function CheckLength(value: ColumnValue, attr: AttributeData): void {
  const limit = attr.atttypmod - VARHDRSZ;
  if (value.number > limit)
    ereport(ERROR, `value too long for type ${attr.typname}(${limit})`, { code: "22001" });
}

/** @helper */
function ReportBadInput(value: ColumnValue, attr: AttributeData): never {
  ereport(ERROR, `invalid input syntax for type ${attr.typname}: "${value.text}"`, {
    code: "22P02",
  });
}

/** @helper */
function ReportWrongType(value: ColumnValue, attr: AttributeData): never {
  ereport(
    ERROR,
    `column "${attr.attname}" is of type ${attr.typname} but expression is of type ${value.kind === VALUE_BOOLEAN ? "boolean" : value.kind === VALUE_INTEGER ? "integer" : "numeric"}`,
    { code: "42804", hint: "You will need to rewrite or cast the expression." },
  );
}

/** @helper */
function NotComputed(what: Name): never {
  outOfCapacity(`the model does not compute ${what}`);
}

/**
 * Of two values of one column. Two NULLs are equal.
 * @source datum.c
 * @quiet
 */
function datumIsEqual(a: ColumnValue, b: ColumnValue): boolean {
  if (a.kind === VALUE_NULL || b.kind === VALUE_NULL) return a.kind === b.kind;
  if (a.kind === VALUE_UNCOMPUTED && b.kind === VALUE_UNCOMPUTED)
    return a.text === b.text && a.number === b.number;
  if (a.kind === VALUE_UNCOMPUTED || b.kind === VALUE_UNCOMPUTED)
    NotComputed("a comparison with the value of such a function as now()");
  if (a.kind !== b.kind) return false;
  return a.kind === VALUE_INTEGER || a.kind === VALUE_BOOLEAN
    ? a.number === b.number
    : a.text === b.text;
}

/**
 * Adds a value that is not NULL to the process's output, as its type's output function gives it.
 * @helper
 */
function AppendValue(value: ColumnValue, counted: boolean): void {
  if (counted)
    appendOutput(
      "counted",
      `${value.kind === VALUE_INTEGER ? value.number : value.kind === VALUE_BOOLEAN ? (value.number === 0 ? "f" : "t") : value.text}`,
    );
  else
    appendOutput(
      "text",
      `${value.kind === VALUE_INTEGER ? value.number : value.kind === VALUE_BOOLEAN ? (value.number === 0 ? "f" : "t") : value.text}`,
    );
}

/**
 * Adds the names or the values of an index's columns, or with 0 of all, for a message.
 * @helper
 */
function AppendColumns(relation: RelationData, index: number, tuple: TupleData | null): void {
  let first = true;
  for (let i = 0; i < relation.natts; i++) {
    const attr = relation.attrs[i];
    if (attr.attname === "" || (index !== 0 && (attr.indexes & index) === 0)) continue;
    if (!first) appendOutput("text", ", ");
    first = false;
    if (tuple === null) appendOutput("text", `${attr.attname}`);
    else if (tuple.values[i].kind === VALUE_NULL) appendOutput("text", "null");
    else AppendValue(tuple.values[i], false);
  }
}
