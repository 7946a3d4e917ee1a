package judge; import judge.KnightwalkDriver.*; import java.io.*; import java.math.*; import java.text.*; import java.util.*; import java.util.concurrent.*; import java.util.concurrent.atomic.*; import java.util.function.*; import java.util.regex.*; import java.util.stream.*; /* SOURCE */

// Asks the solution each case. The imports that judges supply share the source's first line, so that
// the compiler's line numbers are the user's.
final class KnightwalkDriver {
  private KnightwalkDriver() {}

  static final class Pair<K, V> extends AbstractMap.SimpleImmutableEntry<K, V> {
    private static final long serialVersionUID = 1;

    Pair(K key, V value) {
      super(key, value);
    }
  }

  // An inner class needs an instance of the class around it.
  private static Object make(Class<?> type) throws Exception {
    boolean isInner = type.isMemberClass() && !java.lang.reflect.Modifier.isStatic(type.getModifiers());
    java.lang.reflect.Constructor<?> constructor =
        isInner ? type.getDeclaredConstructor(type.getEnclosingClass()) : type.getDeclaredConstructor();
    constructor.setAccessible(true);
    return isInner ? constructor.newInstance(make(type.getEnclosingClass())) : constructor.newInstance();
  }

  private static java.lang.reflect.Method find(int parameters) throws Exception {
    for (String file : new java.io.File("judge").list()) {
      if (!file.endsWith(".class")) continue;
      Class<?> type = Class.forName("judge." + file.replace(".class", ""), false, KnightwalkDriver.class.getClassLoader());
      for (java.lang.reflect.Method method : type.getDeclaredMethods()) {
        if (method.getName().equals("knightProbability") && method.getParameterCount() == parameters) return method;
      }
    }
    throw new NoSuchMethodException("knightProbability, with " + parameters + " parameters");
  }

  // Only a time may be no whole number.
  private static Object number(String word) {
    return word.matches("-?[0-9]{1,10}") && Long.parseLong(word) <= Integer.MAX_VALUE ? (Object) Integer.valueOf(word) : (Object) Double.valueOf(word);
  }

  public static void main(String[] arguments) throws Exception {
    java.lang.reflect.Method method = null;
    java.util.Scanner cases = new java.util.Scanner(new java.io.FileInputStream("/dev/fd/5"));
    java.io.PrintStream answers = new java.io.PrintStream(new java.io.FileOutputStream("/dev/fd/4"), true);
    while (cases.hasNextLine()) {
      Object[] numbers = java.util.Arrays.stream(cases.nextLine().split(" ")).map(KnightwalkDriver::number).toArray();
      if (method == null) (method = find(numbers.length)).setAccessible(true);
      boolean isStatic = java.lang.reflect.Modifier.isStatic(method.getModifiers());
      Object solution = isStatic ? null : make(method.getDeclaringClass());
      Object answer = method.invoke(solution, numbers);
      answers.println(answer instanceof Number ? Double.toString(((Number) answer).doubleValue()) : "null");
    }
    System.exit(0);
  }
}
