import { seeded } from "../support/random.js";
import assert from "node:assert/strict";
import { test } from "node:test";
import { compile } from "../../src/api/index.js";
import { computed } from "../support/ir.js";
import { shader, testValues } from "./support.js";

const repeated = (count, line) => Array.from({ length: count }, (_, i) => line(i)).join("\n");

testValues([
  [
    "a matrix is built by rows, and mul follows them",
    [5, 11, 7, 10],
    "float2x2 m = { a[0], a[1], a[2], a[3] }; float2 v = { 1, 2 }; int4 r = { mul(m, v), mul(v, m) }; for (int i = 0; i < 4; i++) a[i] = r[i];",
  ],
  [
    "* on matrices goes by components",
    [4, 9, 3, 4],
    "int2x2 m = { a[0], a[1], a[2], a[3] }; m *= m; a[0] = m._12; a[1] = m._m10;",
  ],
  [
    "a matrix swizzle is assigned to",
    [9, 2, 3, 8],
    "float2x2 m = { 1, 2, 3, 4 }; m._m11_m00 = float2(8, 9); a[0] = m[0][0]; a[3] = m[1].y;",
  ],
  [
    "a vector is truncated, and a scalar spread",
    [1, 2, 3, 3],
    "int2 t = (int2)int4(a[0], a[1], 7, 7); int3 s = a[2]; a[0] = t.x; a[1] = t.y; a[3] = s.z;",
  ],
  [
    "initializer lists and casts are flat",
    [3, 4, 6, 6],
    "S s = { a[0], int2(a[1], a[2]), a[3] }; S t = (S)6; a[0] = s.y[0].y; a[1] = s.z; a[2] = t.x; a[3] = t.z;",
    "struct S { int x; int2 y[1]; int z; };",
  ],
  [
    "remainders take the sign of the dividend",
    [-1, -1, 3, 4],
    "a[0] = fmod(-a[2], a[1]); a[1] = -7 % 2;",
  ],
  [
    "a character has C's escapes",
    [65, 10, 65, 66],
    String.raw`a[0] = 'A'; a[1] = '\n'; a[2] = '\101'; a[3] = '\x42';`,
  ],
  ["a shift uses the low bits of its count", [2, 2, 3, 4], "a[0] = a[0] << (a[0] + 32);"],
  [
    "methods change their object, and see its base",
    [11, 2, 3, 4],
    "D d; d.x = a[0]; d.add(); a[0] = d.get();",
    "struct B { int x; int get() { return x; } }; struct D : B { void add(int n = 10) { x += n; } };",
  ],
  [
    "templates, specializations and operators",
    [6, 100, 7, 4],
    "Box<int> p = { 3 }, q = { 4 }; a[0] = twice(a[2]); a[1] = twice(true); a[2] = (p + q).v;",
    "template <typename T> int twice(T x) { return 2 * x; } template <> int twice(bool x) { return 100; } template <typename T> struct Box { T v; Box operator+(Box o) { Box r = { v + o.v }; return r; } };",
  ],
  [
    "enums and namespaces",
    [5, 6, 3, 4],
    "a[0] = N::First; a[1] = (int)N::E::Second;",
    "namespace N { enum E { First = 5, Second }; }",
  ],
  [
    "a static local is initialized once",
    [1, 2, 3, 4],
    "a[0] = next(); a[1] = next();",
    "int next() { static int n = a[0] - 1; return ++n; }",
  ],
  [
    "bit fields wrap and keep their sign",
    [-1, 1, 3, 4],
    "S s = (S)0; s.x = 7; s.y = a[2] + 2; a[0] = s.x; a[1] = s.y;",
    "struct S { int x : 3; uint y : 2; };",
  ],
  [
    "a resource passes through structs, locals and results",
    [1, 2, 30, 4],
    "H h = { pick() }; RWStructuredBuffer<int> b; b = h.buffer; b[2] *= 10;",
    "struct H { RWStructuredBuffer<int> buffer; }; RWStructuredBuffer<int> pick() { return a; }",
  ],
  [
    "an out argument is converted on its way out",
    [2, 2, 3, 4],
    "f(a[0]);",
    "void f(out float x) { x = 2.75; }",
  ],
  [
    "an overload that spreads a scalar beats one that converts it",
    [1, 1, 2, 4],
    "a[0] = f(1.5f); a[1] = g(a[1], a[1]); a[2] = f(a[2]);",
    "int f(float3 x) { return 1; } int f(int x) { return 2; } int g(uint x, uint y) { return 1; } int g(int x, float y) { return 2; }",
  ],
  [
    "a conversion to a lower rank beats one to another family",
    [1, 2, 3, 4],
    "a[0] = f(a[2]);",
    "int f(bool x) { return 1; } int f(float x) { return 2; }",
  ],
  [
    "values of one enum combine into another",
    [3, 2, 3, 4],
    "E e = A | B; a[0] = e;",
    "enum E { A = 1, B = 2 };",
  ],
  [
    "a namespace has another name",
    [5, 2, 3, 4],
    "a[0] = Z::five();",
    "namespace A { namespace B { int five() { return 5; } } } namespace Z = A::B;",
  ],
  [
    "a literal that is shifted has 32 bits, whatever the amount has",
    [8, 2, 3, 4],
    "a[0] = 1 << (uint64_t)(a[2] + 32);",
  ],
  ["a switch truncates a float", [7, 2, 3, 4], "switch (a[1] * 1.25) { case 2: a[0] = 7; }"],
  [
    "an assignment gives its place, again and again",
    [9, 5, 8, 4],
    "int i = 0; ++(++i) = 9; a[0] = i; ++(++(++a[1])); int2x2 m, n = 0; (m = n)[1] = 8; a[2] = m._21 + m._11;",
  ],
  ["bit intrinsics convert a float", [3, 2, 3, 4], "a[0] = countbits(a[2] * 2.5);"],
  [
    "isnormal",
    [1, 0, 0, 0],
    "int4 r = isnormal(asfloat(uint4(0x00800000, 0x007fffff, 0x7f800000, 0) * a[0])); for (int i = 0; i < 4; i++) a[i] = r[i];",
  ],
  [
    "AddUint64 carries",
    [0, 6, 7, 8],
    "int4 r = AddUint64(uint4(a[0], a[1], a[2], a[3]), uint4(~0u, 3, 4, 4)); for (int i = 0; i < 4; i++) a[i] = r[i];",
  ],
  [
    "a template argument may be a conditional",
    [5, 2, 3, 4],
    "a[0] = get<true ? 5 : 6>();",
    "template <int N> int get() { return N; }",
  ],
  [
    "a name of a built-in type can be declared again",
    [3, 2, 3, 4],
    "half h = 2.75; a[0] = h + dword(1);",
    "typedef int half; int dword(int x) { return x; }",
  ],
  [
    "a resource with no value is no error where nothing uses it",
    [5, 2, 3, 4],
    "H h; h.uses = false; a[0] = h.uses ? h.bytes.Load(0) : 5;",
    "struct H { bool uses; ByteAddressBuffer bytes; };",
  ],
  [
    "a method sees what its arguments did to its object",
    [12, 13, 1, 4],
    "S s = { 1 }, t[2] = { 1, 1 }; a[0] = s.plus(s.bump()); s.add(s.bump()); a[1] = s.x; int i = 0; t[i].add(++i); a[2] = t[1].x;",
    "struct S { int x; int bump() { x++; return 10; } int plus(int y) { return x + y; } void add(int y) { x += y; } };",
  ],
  [
    "a method of a static object works on the object itself",
    [2, 2, 3, 4],
    "g.twice(); a[0] = g.x;",
    "void again(); struct S { int x; void twice() { x++; again(); } }; static S g; void again() { g.x++; }",
  ],
  [
    "a derived struct is an output of its base's type",
    [6, 7, 3, 4],
    "D d; d.y = 7; set(d); add(d); a[0] = d.x; a[1] = d.y;",
    "struct B { int x; }; struct D : B { int y; }; void set(out B b) { b.x = 1; } void add(inout B b) { b.x += 5; }",
  ],
  [
    "functions of several namespaces overload one another",
    [1, 2, 3, 4],
    "using namespace M; a[0] = f(1); a[1] = f(1.0f); a[2] = f(true);",
    "namespace N { int f(int x) { return 1; } } int f(float x) { return 2; } namespace M { int f(bool x) { return 3; } } using namespace N;",
  ],
  [
    "a member that is defined outside its namespace sees into it",
    [5, 5, 3, 4],
    "N::S s; a[0] = s.get(); a[1] = N::S::v;",
    "static int k = 9; namespace N { static int k = 5; struct S { int get(); static int v; }; } int N::S::get() { return k; } int N::S::v = k;",
  ],
  [
    "the user's functions get only the calls that an intrinsic of their name cannot take",
    [3, 7, 8, 116],
    "S s; a[0] = pow(a[2] * 3, 0.5) + 0.1; a[1] = noise(a[1]); a[2] = s.run(); a[3] = round(pow(a[3], 2)) + ::pow(1, 2);",
    "int pow(int x, int y) { return 100; } float noise(float2 p) { return 7; } struct S { float step(float x, float y) { return 8; } float run() { return step(a[0], a[1]); } };",
  ],
  [
    "template arguments of 64 bits differ in their last",
    [0, 1, 3, 4],
    "a[0] = low<0x1000000000000000>(); a[1] = low<0x1000000000000001>();",
    "template <uint64_t M> int low() { return (int)(M & 1); }",
  ],
  [
    "the index of a vector of one still runs",
    [5, 2, 3, 4],
    "int1 v; int i = 0, j = 0; v[i++] = 5; a[0] = v[j++]; a[1] = i + j;",
  ],
  [
    "assigning to a bit field gives what it keeps",
    [0, 1, -1, 4],
    "S s = { 3, 0 }; a[0] = ++s.x; a[1] = s.x = 5; a[2] = s.y += 7;",
    "struct S { uint x : 2; int y : 3; };",
  ],
  [
    "a member may have the name of its type",
    [6, 2, 3, 4],
    "D d = { 5 }; a[0] = d.next();",
    "struct L { int x; }; struct B { L L; }; struct D : B { int next() { return (L.x + 1); } };",
  ],
  [
    "a bit field's width is an expression",
    [7, 3, 3, 4],
    "S s = { 15, 15 }; a[0] = s.x; a[1] = s.y;",
    "namespace N { static const int W = 2; } static const int W = 2; struct S { uint x : W + 1; uint y : N::W; };",
  ],
  [
    "a method changes only a copy of a const object",
    [2, 2, 3, 4],
    "a[0] = g.next();",
    "struct S { int x; int next() { return ++x; } }; static const S g = { a[0] };",
  ],
  [
    "a namespace's own function hides those that it uses",
    [1, 2, 3, 4],
    "a[0] = A::run();",
    "namespace B { int f(float x) { return 2; } } namespace A { using namespace B; int f(int x) { return 1; } int run() { return f(1.0f); } }",
  ],
  [
    "integer literals compare by value",
    [1, 0, 3, -1],
    "a[0] = 3000000000 > -1; a[1] = 0xffffffff == -1; a[2] = max(3000000000, -1) / 1000000000; a[3] = clamp(-5, -1, 3000000000);",
  ],
  [
    "a static calls functions that are defined further down, in its turn",
    [1, 2, 3, 14],
    "a[0] = x; a[1] = y; a[2] = z; a[3] = w;",
    "static int n; int later(); int next() { n++; return later(); } struct S { int get(); }; static S s; static int x = next(), y = ++n; static const int z = next(); static int w = s.get(); static int ten = 10; int later() { return n; } int S::get() { return n + 11; }",
  ],
  [
    "nested choices among literals stay literals",
    [-1, 2, 3, 4],
    "float f = a[0] > 0 ? (a[1] > 0 ? -1 : 1) : 0xffffffff; a[0] = f;",
  ],
  [
    "a bit field without a name is padding",
    [0x51, 3, 12, 5],
    "S s = { 1, 5, 3 }; a[0] = s.x | s.y << 4; a[1] = s.z; a[2] = sizeof(S); a[3] = ((int3)s).y;",
    "struct S { uint x : 2, : 2, y : 4; uint : 0; uint z : 2; uint : 31; };",
  ],
  [
    "a bool bit field shares a word with integers",
    [1, 6, 1, 4],
    "S s = { a[1], 6, false }; a[0] = s.b; a[1] = s.x; s.c = a[3]; s.b = false; a[2] = s.c + s.b; a[3] = sizeof(S);",
    "struct S { bool b : 1; uint x : 3; bool c : 1; };",
  ],
  [
    "stacked diamonds of namespaces are searched once",
    [7, 2, 3, 4],
    "using namespace N40; a[0] = abs(f());",
    "namespace N0 { int f() { return -7; } }" +
      repeated(
        40,
        (i) =>
          `namespace A${i} { using namespace N${i}; } namespace B${i} { using namespace N${i}; } namespace N${i + 1} { using namespace A${i}; using namespace B${i}; }`,
      ),
  ],
  [
    "one of many overloads is found, with or without a conversion",
    [31, 5, 3, 4],
    "a[0] = f((S31)0, 1); a[1] = f((S5)0, 1.5);",
    repeated(
      40,
      (i) =>
        `struct S${i} { int x; }; int f(S${i} s, int n); int f(S${i} s, int n) { return ${i}; }`,
    ),
  ],
  [
    "a cast to a base is a place",
    [7, 9, 5, 2],
    "D d = { 1, 2 }; B b = { 7 }; (B)d = b; a[0] = d.m; ((B)d).m = 9; a[1] = d.m; f((B)d); a[2] = d.m; a[3] = d.n;",
    "struct B { int m; }; struct D : B { int n; }; void f(out B b) { b.m = 5; }",
  ],
  [
    "a cast that shortens a vector is a place",
    [15, 16, 10, 4],
    "int4 v = { 1, 2, 3, a[3] }; (int3)v = int3(7, 8, 9); twice((int2)v); ((int)v)++; ((int3)v).z += 1; for (int i = 0; i < 4; i++) a[i] = v[i];",
    "void twice(inout int2 v) { v *= 2; }",
  ],
  [
    "a cast that shortens a matrix is a place",
    [50, 23, 847, 91],
    "float3x3 m[2] = { (float3x3)0, (float3x3)a[0] }; int i = 1; (float2x2)m[i++] = float2x2(1, 2, 3, 4); ((float2x2)m[1])._m00_m10 = float2(5, 8); (float1x3)m[1] += float3(0, 0, 2); ((float2x3)m[1])[1].z = 7; nine((float3x1)m[1]); a[0] = m[1]._11 * 10; a[1] = m[1]._12 * 10 + m[1]._13; a[2] = dot(m[1][1], float3(100, 10, 1)); a[3] = m[1]._31 * 10 + i - m[1]._33;",
    "void nine(inout float3x1 column) { column._31 = 9; }",
  ],
  [
    "a struct that is cast to one like it is an output argument",
    [11, 2, 11, 4],
    "P p = { a[0], a[1] }; add((Q)p); a[0] = p.v.x; ((Q)p).clear(); a[2] = p.v.x;",
    "struct P { int2 v; }; struct Q { int2 w; void clear() { w = 0; } }; void add(inout Q q) { q.w.x += 10; }",
  ],
  [
    "a shifted literal is a uint if the amount is one, and else an int",
    [0x7ffffffc, -4, -4, -1],
    "uint u = a[0]; int i = a[0]; a[0] = -8 >> u; a[1] = -8 >> i; a[2] = int(-8) >> u; a[3] = 0xffffffff >> i;",
  ],
  [
    "a cast between a scalar and bit fields takes their whole word",
    [5, 7, 0x15, 0x3d],
    "B b = (B)(0x3c + a[0]); a[0] = b.x; a[1] = b.y; Outer o = (Outer)0x3d; a[3] = (uint)o; b.y = 2; a[2] = (uint)b;",
    "struct B { uint x : 3; uint y : 29; }; struct Outer { B b[2]; float f; };",
  ],
  [
    "__decltype gives an expression's type, and does not run it",
    [2, 1, 5, 1],
    "int n = 1; __decltype(n++) i = 2.5; a[0] = i; a[1] = n; a[2] = (__decltype(n * 0.5f))5 / 2 * 2; a[3] = IsInt<__decltype(f())>::v;",
    "int f() { return a[3] = 0; } template <class T> struct IsInt { static const int v = 0; }; template <> struct IsInt<int> { static const int v = 1; };",
  ],
  [
    "the most specific specialization is taken",
    [3, 2, 1, 4],
    "a[0] = P<int2, int>::v; a[1] = P<float2, int>::v; a[2] = P<float2, float>::v; a[3] = P<int[2], float>::v;",
    `template <class A, class B> struct P { static const int v = 0; };
template <class A, int N, class B> struct P<A[N], B>;
template <> struct P<int2, int> { static const int v = 3; };
template <class A> struct P<vector<A, 2>, int> { static const int v = 2; };
template <class A, class B> struct P<vector<A, 2>, B> { static const int v = 1; };
template <class A, int N, class B> struct P<A[N], B> { static const int v = 4; };`,
  ],
  [
    "a template for arrays beats one for anything",
    [2, 1, 3, 4],
    "int z[2] = { 1, 2 }; a[0] = f(z); a[1] = f(z[0]);",
    "template <class T> int f(T x) { return 1; } template <class T, int N> int f(T x[N]) { return 2; }",
  ],
  [
    "a specialization for const is only for const",
    [11, 1, 3, 4],
    "a[0] = K<const int>::v; a[1] = K<int>::v;",
    "template <class T> struct K { static const int v = 1; }; template <class T> struct K<const T> { static const int v = 10 + K<T>::v; };",
  ],
  [
    "a template whose deduction fails is the last resort",
    [2, 2, 1, 1],
    "a[0] = f(a[0], 1.5f); a[1] = g(int3(1, 2, 3)); a[2] = f<int>(a[0], 1.5f); a[3] = h(a[0], 1.5f);",
    `template <class T> int f(T x, T y) { return 1; } int f(float x, float y) { return 2; }
template <class T> int g(vector<T, 2> x) { return 1; } int g(double3 x) { return 2; }
template <class T> int h(T x, T y) { return 1; }`,
  ],
  [
    "arguments are deduced through an alias",
    [6, 2, 3, 4],
    "a[0] = sum(int3(a[0], a[1], a[2]));",
    "template <class T, int N = 3> using V = vector<T, N>; template <class T> T sum(V<T> v) { return v.x + v.y + v.z; }",
  ],
  [
    "a template keeps the defaults of its prototype",
    [121, 32, 3, 4],
    "a[0] = f(a[0].xx); a[1] = f(a[1].xxx);",
    `template <class T, int K = 100> T f(vector<T, 2> x, int n = 20);
template <class T, int K = 0> T f(vector<T, 3> x, int n = 30);
template <class U, int K> U f(vector<U, 3> x, int n) { return x.x + K + n; }
template <class U, int K> U f(vector<U, 2> x, int n) { return x.x + K + n; }`,
  ],
  [
    "a template's methods are defined and specialized outside it",
    [1, 2, 7, 4],
    "S<int> i = { 1 }; S<float> f = { 3.5 }; a[0] = i.kind(); a[1] = f.kind(); a[2] = f.times<int>(2);",
    `template <class T> struct S { T v; int kind() { return 1; } template <class U> U times(T n); };
template <> int S<float>::kind() { return 2; }
template <class X> template <class Y> Y S<X>::times(X n) { X product = v * n; return (Y)product; }`,
  ],
  [
    "an instance that is only named gets no members",
    [4, 9, 3, 4],
    "Pick<true, Early, Bad<int> >::type s = { 4 }; a[0] = s.v; a[1] = Special::v;",
    `template <class T> struct S; typedef S<int> Early; template <class T> struct S { T v; };
typedef S<bool> Special; template <> struct S<bool> { static const int v = 9; };
template <class T> struct Bad { typedef typename T::type type; };
template <bool B, class X, class Y> struct Pick { using type = X; };`,
  ],
  [
    "the namespace of an argument's type adds its overloads",
    [2, 5, 1, 4],
    "N::S s = { 1 }; a[0] = f(s); a[1] = dot(s, s); a[2] = f(s.x);",
    "namespace N { struct S { int x; }; int f(S s) { return 2; } int dot(S s, S t) { return 5; } } int f(int x) { return 1; }",
  ],
  [
    "among many overloads are those for a base, an array, an output or a default",
    [7, 100, 200, 300],
    "D d = (D)0; a[0] = f(1, d); int z[2] = { 1, 2 }; a[1] = f(1, z); S9 s; a[2] = f(s, 1, 1); a[3] = f(1);",
    `${repeated(40, (i) => `struct S${i} { int x; }; int f(float n, S${i} s) { return ${i}; }`)}
struct D : S7 {}; struct E : S9 {}; int f(float n, float z[2]) { return 100; }
int f(out E e, float m, float n) { e = (E)0; return 200; } int f(float n, E e = (E)0) { return 300; }`,
  ],
  [
    "a specialization does not get the outer members of its template",
    [1, 2, 3, 15],
    "S<int> x; S<int2> y; S<float> z; a[0] = x.f(); a[1] = y.f(); a[2] = z.f(); a[3] = S<int>::k * 10 + S<float>::k;",
    `template <class T> struct S { int f(); static const int k; };
template <class T> int S<T>::f() { return 1; } template <class T> const int S<T>::k = 1;
template <class T> struct S<vector<T, 2> > { int f(); }; template <class T> int S<vector<T, 2> >::f() { return 2; }
template <> struct S<float> { int f(); static const int k = 5; }; int S<float>::f() { return 3; }`,
  ],
  [
    "a function that is only asked for its type needs no body",
    [1, 8, 3, 4],
    "__decltype(some<int>() * some<float>()) x = 0.5; a[0] = x * 2; a[1] = sizeof(some<float2>());",
    "template <class T> T some();",
  ],
  [
    "a method calls an operator by its name",
    [2, 2, 3, 4],
    "V v = { a[0] }; a[0] = v.twice();",
    "struct V { int x; int operator()() { return x; } int twice() { return 2 * operator()(); } };",
  ],
  [
    "the right side of an assignment runs first",
    [0, 1, 7, 4],
    "int v[3] = { 0, 0, 0 }, i = 0; v[next()] = next(); a[0] = v[1]; a[1] = v[2]; v[0] = 7; v[i++] += i; a[2] = v[0];",
    "static int n = 0; int next() { return ++n; }",
  ],
  [
    "a variable that a loop does not initialize keeps its value",
    [1, 7, 3, 4],
    "for (int i = 0; i < 2; i++) { int kept; if (i == 0) kept = 7; else a[1] = kept; }",
  ],
  [
    "what a callee leaves of an output is what the caller had",
    [9, 4, 3, 4],
    "S s[2] = { 1, 2, 3, 4 }; f(s[a[0]]); a[0] = s[1].p; a[1] = s[1].q;",
    "struct S { int p, q; }; void f(out S s) { s.p = 9; }",
  ],
]);

test("a decimal literal is the nearest float, with or without a suffix", () => {
  const below = seeded(7);
  for (let i = 0; i < 50; i++) {
    const text = `${below(100000)}.${`${below(1e9)}`.padStart(below(12), "0")}`;
    const [bits] = new Int32Array(Float32Array.of(Number(text)).buffer);
    const source = shader(`a[0] = asint(${text}); a[1] = asint(${text}f);`);
    assert.deepEqual(computed(source, { from: "hlsl" }, [0, 0]), [bits, bits], text);
  }
});

test("a mask of literals needs no 64-bit integers", () => {
  const source = shader(
    "uint u = -a[0]; a[0] = u & ~0x80000000; a[1] = u & (~0xfffffff0 ^ 1); a[2] = u & (a[2] > 0 ? ~(7 << 29) : 0);",
  );
  assert.deepEqual(computed(source, { from: "hlsl" }, [1, 2, 3]), [0x7fffffff, 14, 0x1fffffff]);
  assert.match(
    compile(source, { from: "hlsl", to: "wgsl", stage: "compute" }).code,
    /u & 0x7fffffffu/,
  );
});

test("bit fields lie after their padding in memory", () => {
  const source = `struct S { uint : 4; bool b : 1; uint x : 3; uint : 0; uint y : 2; };
RWByteAddressBuffer a; [numthreads(1, 1, 1)] void main() { S s = a.Load<S>(0); s.b = true; s.y = s.x; a.Store(0, s); }`;
  assert.deepEqual(computed(source, { from: "hlsl" }, [0x60, 0]), [0x70, 3]);
});
