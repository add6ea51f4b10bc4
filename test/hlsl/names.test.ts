// Which declaration a name means. The values are those that DXC folds these shaders to.
import { testValues } from "./support.js";

const EARLY = "int f(float x) { return 10; }";
const IS_CONST = `template <typename T> struct C { static const int v = 0; };
template <typename T> struct C<const T> { static const int v = 1; };`;

testValues([
  [
    "a name is in scope in its own initializer",
    [3, 5, 4, 5],
    "int x = (x = 2) + 1; a[0] = x; a[1] = ::x; int v[2] = { v[1] = 4, v[1] + 1 }; a[2] = v[0]; a[3] = v[1];",
    "static int x = 5;",
  ],
  [
    "a constant that asks for its own size is still a constant",
    [4, 2, 3, 4],
    "const int n = sizeof(n); int v[n] = { 1, 2, 3, 4 }; a[0] = v[3];",
    "static double n;",
  ],
  [
    "a template does not see later overloads or variables",
    [10, 10, 1, 5],
    "a[0] = g(a[0]); a[1] = h(0); a[2] = N::k2(0); a[3] = m(-5);",
    `${EARLY} static int k = 1;
template <typename T> int g(T t) { return f(t); }
template <typename T> int h(T t) { int2 v = 1; return f(v); }
template <typename T> int m(T t) { return abs(t); }
namespace N { template <typename T> int k2(T t) { return k; } static int k = 2; }
int f(int x) { return 20; } int f(int2 x) { return 30; } int abs(int x) { return 9; }`,
  ],
  [
    "a dependent call finds later overloads by its arguments' namespaces",
    [30, 40, 3, 4],
    "N::S s = { 1 }; a[0] = g(int2(1, 2)); a[1] = g(s);",
    `${EARLY} template <typename T> int g(T t) { return f(t); }
int f(int2 x) { return 30; } namespace N { struct S { int x; }; int f(S s) { return 40; } }`,
  ],
  [
    "a vector finds a global function that a namespace hides",
    [2, 2, 3, 4],
    "a[0] = N::g();",
    "int f(int2 v) { return 2; } namespace N { int f(float x) { return 1; } int g() { return f(int2(1, 1)); } }",
  ],
  [
    "a function does not see later templates, directives or variables",
    [1, 10, 1, 4],
    "a[0] = g(); a[1] = h(); a[2] = N::d();",
    `${EARLY} template <typename T> int t(T x) { return 1; } static int k = 1;
namespace M { int f(int x) { return 20; } }
int g() { return t(int2(1, 1)); } int h() { return f(1); }
template <typename T> int t(vector<T, 2> x) { return 2; } using namespace M;
namespace N { int d(int x = k) { return x; } static int k = 2; }`,
  ],
  [
    "only a qualified name reaches into a dependent base",
    [1, 7, 3, 4],
    "D<int> d; d.v = 7; a[0] = d.plain(); a[1] = d.qualified();",
    `static int v = 1; template <typename T> struct B { int v; };
template <typename T> struct D : B<T> { int plain() { return v; } int qualified() { return this.v; } };`,
  ],
  [
    "const reaches a specialization through typedefs, parameters and __decltype",
    [1, 1, 0, 1],
    "const int k = 1; a[0] = C<CI>::v; a[1] = W<const int>::v; a[2] = W<int>::v; a[3] = C<__decltype(k)>::v;",
    `${IS_CONST} typedef const int CI; template <typename T> struct W { static const int v = C<T>::v; };`,
  ],
  [
    "a name is a type or a value by the scope that it is in",
    [4, 6, 2, 8],
    "a[0] = (Kind::Spot) - 1; a[1] = (Size) - 1; a[2] = N::f(); a[3] = ((A::Size)8).x;",
    `struct Spot { int x; }; enum class Kind { Spot = 5 }; static int Size = 7;
namespace A { struct Size { int x; }; } namespace N { static int Spot = 3; } namespace N { int f() { return (Spot) - 1; } }`,
  ],
  [
    "< compares where a template of that name is out of sight",
    [1, 1, 6, 4],
    "a[0] = low < 3; a[1] = below<S>(); S s; a[2] = s.early();",
    `static int low = 2; namespace N { template <int I> int low() { return I; } }
struct S { static const int low = 1; int early() { return late<6>(); } template <int I> int late() { return I; } };
template <typename T> bool below() { return T::low < 2; }`,
  ],
  [
    "a type is found through bases, aliases and directives",
    [-1, -2, -3, 4],
    "D d; a[0] = d.f(); a[1] = (Alias::Number) - 2.5; using namespace N; a[2] = (Whole) - 3.5;",
    `static int Number = 9; struct B { typedef int Number; }; struct D : B { float f(); }; typedef D Alias;
float D::f() { return (Number) - 1.5; } namespace N { typedef int Whole; }`,
  ],
  [
    "a template's parameter may be a template",
    [3, 3, 4, 2],
    "Holder<Box, int> h; h.held.v = 3; a[0] = h.held.v; a[1] = open(h.held); a[2] = lane<vector>(); a[3] = Arity<Box<int> >::v;",
    `template <typename T> struct Box { T v; };
template <template <typename> class B, typename T> struct Holder { B<T> held; };
template <template <typename> class B> int open(B<int> b) { return b.v; }
template <template <typename, int> class V> int lane() { V<int, 2> v = 4; return v.y; }
template <typename T> struct Arity { static const int v = 1; };
template <template <typename> class B, typename T> struct Arity<B<T> > { static const int v = 2; };`,
  ],
  [
    "interfaces, anonymous structs and auto",
    [2, 7, 1, 12],
    "C c = { 1, 2, 7 }; a[0] = c.f(); a[1] = c.z; auto u = 1u; a[2] = u - 2 > 0; a[3] = sizeof(C);",
    "interface I { int f(); }; struct B { int x; }; class C : B, I { struct { int y, z; }; int f() { return y; } };",
  ],
]);
