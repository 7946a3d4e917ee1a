import java.math.*; import java.util.*; import java.util.function.*; import java.util.stream.*; /* SOURCE */

// Asks the solution each case. The imports that judges supply share the source's first line, so that
// the compiler's line numbers are the user's.
final class KnightwalkDriver {
  private KnightwalkDriver() {}

  private static java.lang.reflect.Method find() throws Exception {
    for (String file : new java.io.File(".").list()) {
      if (!file.endsWith(".class")) continue;
      Class<?> type = Class.forName(file.replace(".class", ""), false, KnightwalkDriver.class.getClassLoader());
      for (java.lang.reflect.Method method : type.getDeclaredMethods()) {
        if (method.getName().equals("knightProbability") && method.getParameterCount() == 4) return method;
      }
    }
    throw new NoSuchMethodException("knightProbability, with four parameters");
  }

  public static void main(String[] arguments) throws Exception {
    java.lang.reflect.Method method = find();
    method.setAccessible(true);
    java.util.Scanner cases = new java.util.Scanner(new java.io.FileInputStream("/dev/fd/5"));
    java.io.PrintStream answers = new java.io.PrintStream(new java.io.FileOutputStream("/dev/fd/4"), true);
    while (cases.hasNextInt()) {
      Object solution = null;
      if (!java.lang.reflect.Modifier.isStatic(method.getModifiers())) {
        java.lang.reflect.Constructor<?> constructor = method.getDeclaringClass().getDeclaredConstructor();
        constructor.setAccessible(true);
        solution = constructor.newInstance();
      }
      Object answer = method.invoke(solution, cases.nextInt(), cases.nextInt(), cases.nextInt(), cases.nextInt());
      answers.println(answer instanceof Number ? Double.toString(((Number) answer).doubleValue()) : "null");
    }
    System.exit(0);
  }
}
