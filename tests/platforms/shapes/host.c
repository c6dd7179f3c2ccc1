// For each shape, builds a value and passes it through `relay`, which calls `inspect` here and returns its result.
// Then `describe` consumes it, and returns its text.

#include "host.h"

#define LONG_TEXT "a string that is too long to be small"
#define ELEMENT(Element, list, index) ((Element *)(list).elements)[index]

#define SHAPE(name, Type, is_expected, ...) \
    Type relay_##name(uint8_t before, Type, double after); \
    Str describe_##name(Type); \
    Type inspect_##name(Type v, int8_t after) { \
        CHECK(after == -2 && (is_expected)); \
        return v; \
    } \
    static void test_##name(void) { \
        Type v = relay_##name(7, (Type){__VA_ARGS__}, 0.5); \
        CHECK(is_expected); \
        print_str(#name ": ", describe_##name(v)); \
        CHECK(live_block_count == 0); \
    }

typedef uint32_t Vector __attribute__((vector_size(16)));
typedef struct { uint64_t size; Str name; uint8_t tag; } Record;
typedef struct { double second; uint16_t third; uint8_t first; } Tuple;
typedef struct { float x, y, z; } Floats;
typedef struct { uint8_t flag, pad[2]; uint32_t size; uint8_t last; } Ordered;
typedef struct { uint8_t payload; uint16_t tag; } LargeUnion;
typedef struct { union { uint32_t a; uint8_t b; }; uint8_t tag; } SmallUnion;
typedef struct { union { double some; }; uint8_t tag; } FloatUnion;
// The discriminant follows the largest payload, before the padding that a C union would have.
typedef struct { _Alignas(2) uint8_t bytes[3]; uint8_t tag; } TightUnion;
typedef struct { struct { uint64_t third; Str second; uint8_t first; } entry; uint8_t tag; } Payloads;
typedef struct { Str other; uint8_t tag; } IOErr;
typedef struct { union { IOErr err; uint32_t ok; }; uint8_t tag; } Try;
typedef struct { struct { IOErr stdout_err; uint8_t tag; } err; uint8_t tag; } NestedTry;
typedef struct { __int128 ok; uint8_t tag; } WideTry;
typedef struct { Str name; bool flag; } Flagged;
typedef struct { Str name; uint8_t count; } Counted;
typedef struct Tree { struct { int64_t value; struct Tree *left, *right; } node; uint8_t tag; } Tree;
typedef struct Chain { struct { Str label; struct Chain *next; } link; uint8_t tag; } Chain;
typedef struct Nested { union { uint64_t number; struct Nested *wrapped; }; uint8_t tag; } Nested;
typedef struct { union { List array; Str text; }; uint8_t tag; } Json;
typedef Counted *CountedBox;
typedef void *UnitBox;

_Static_assert(sizeof(SmallUnion) == 8 && offsetof(SmallUnion, tag) == 4 && sizeof(WideTry) == 32, "");
_Static_assert(WORD < 8 || (sizeof(Record) == 40 && sizeof(Try) == 40 && offsetof(NestedTry, tag) == 40), "");

// Takes the fields of a struct that a function returns, as an initialiser.
#define FIELDS(value) ({ last_list = value; last_list.elements; }), last_list.length, last_list.capacity_word
#define STR(text) ({ last_str = create_str(text); last_str.bytes; }), last_str.capacity_word, last_str.length
static List last_list;
static Str last_str;

SHAPE(I8, int8_t, v == -5, -5)
SHAPE(U16, uint16_t, v == 65000, 65000)
SHAPE(I64, int64_t, v == -(1ll << 40), -(1ll << 40))
SHAPE(U128, unsigned __int128, v == ((unsigned __int128)1 << 100) + 1, ((unsigned __int128)1 << 100) + 1)
SHAPE(Dec, __int128, v == -1500000000000000000ll, -1500000000000000000ll)
SHAPE(F32, float, v == 2.5f, 2.5f)
SHAPE(Bool, bool, v, true)
SHAPE(Vector, Vector, v[0] == 1 && v[3] == 4, 1, 2, 3, 4)
SHAPE(SmallStr, Str, is_small(&v) && str_equals(v, "small"), STR("small"))
SHAPE(MediumStr, Str, is_small(&v) == (WORD == 8) && str_equals(v, "fourteen bytes"), STR("fourteen bytes"))
SHAPE(HeapStr, Str, v.capacity_word >= 2 * v.length && str_equals(v, LONG_TEXT), STR(LONG_TEXT))
SHAPE(Record, Record, v.size == 9 && v.tag == 3 && str_equals(v.name, LONG_TEXT), 9, create_str(LONG_TEXT), 3)
SHAPE(Tuple, Tuple, v.first == 1 && v.second == 2.5 && v.third == 3, 2.5, 3, 1)
SHAPE(Floats, Floats, v.x == 1.5 && v.y == 2.5 && v.z == 3.5, 1.5, 2.5, 3.5)
SHAPE(Ordered, Ordered, v.flag == 1 && v.size == 70000 && v.last == 2, .flag = 1, .size = 70000, .last = 2)
SHAPE(Identifier, int16_t, v == -300, -300)
SHAPE(OneTag, double, v == 4.5, 4.5)
SHAPE(Enum, uint8_t, v == 2, 2)
SHAPE(LargeUnion, LargeUnion, v.tag == 256 && v.payload == 9, 9, 256)
SHAPE(SmallUnion, SmallUnion, v.tag == 1 && v.b == 200, .b = 200, .tag = 1)
SHAPE(FloatUnion, FloatUnion, v.tag == 1 && v.some == 6.5, .some = 6.5, .tag = 1)
SHAPE(TightUnion, TightUnion, v.tag == 0 && v.bytes[0] == 1 && v.bytes[2] == 3, {1, 2, 3}, 0)
SHAPE(Payloads, Payloads, v.tag == 1 && v.entry.first == 1 && v.entry.third == 3 && str_equals(v.entry.second, LONG_TEXT),
      {3, create_str(LONG_TEXT), 1}, 1)
SHAPE(Try, Try, v.tag == 0 && v.err.tag == 2 && str_equals(v.err.other, LONG_TEXT), .err = {create_str(LONG_TEXT), 2})
SHAPE(NestedTry, NestedTry, v.tag == 0 && v.err.tag == 1 && v.err.stdout_err.tag == 1, {{.tag = 1}, 1}, 0)
SHAPE(WideTry, WideTry, v.tag == 1 && v.ok == -9, -9, 1)
SHAPE(EmptyList, List, !v.elements && !v.length && !v.capacity_word, 0)
SHAPE(NumberList, List, v.length == 2 && v.capacity_word == 4 && ELEMENT(uint64_t, v, 1) == 6, FIELDS(LIST(uint64_t, false, 5, 6)))
SHAPE(WideList, List, v.length == 2 && ELEMENT(__int128, v, 1) == -6, FIELDS(LIST(__int128, false, 5, -6)))
SHAPE(UnitList, List, !v.elements && v.length == 3, NULL, 3, 0)
SHAPE(RecordList, List, v.length == 2 && ELEMENT(Flagged, v, 0).flag && str_equals(ELEMENT(Flagged, v, 1).name, LONG_TEXT),
      FIELDS(LIST(Flagged, true, {create_str("a"), true}, {create_str(LONG_TEXT), false})))
SHAPE(Box, CountedBox, v->count == 4 && str_equals(v->name, LONG_TEXT), BOX(Counted, true, {create_str(LONG_TEXT), 4}))
SHAPE(UnitBox, UnitBox, !v, NULL)
SHAPE(Tree, Tree, v.tag == 1 && v.node.value == 1 && v.node.left->tag == 0 && v.node.right->node.value == 2,
      {1, BOX(Tree, true, {0}), BOX(Tree, true, {{2, BOX(Tree, true, {0}), BOX(Tree, true, {0})}, 1})}, 1)
SHAPE(Chain, Chain, v.tag == 1 && str_equals(v.link.label, LONG_TEXT) && v.link.next->tag == 0,
      {create_str(LONG_TEXT), BOX(Chain, true, {0})}, 1)
SHAPE(Nested, Nested, v.tag == 1 && v.wrapped->tag == 0 && v.wrapped->number == UINT64_MAX,
      .wrapped = BOX(Nested, true, {.number = UINT64_MAX}), .tag = 1)
SHAPE(Json, Json, v.tag == 0 && v.array.length == 2 && str_equals(ELEMENT(Json, v.array, 1).text, LONG_TEXT),
      .array = LIST(Json, true, {.tag = 1}, {.text = create_str(LONG_TEXT), .tag = 2}))

int run_host(void) {
    // The test defines this as a call of `test_NAME` for each shape.
    TEST_ALL_SHAPES;
    return 0;
}
