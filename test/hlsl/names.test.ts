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
]);
