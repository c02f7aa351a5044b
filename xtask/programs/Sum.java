import java.util.Scanner;

/** Adds up an array, as a contestant would. */
class Sum {
    public static void main(String[] arguments) {
        Scanner in = new Scanner(System.in);
        long sum = 0;
        for (int left = in.nextInt(); left > 0; left--) {
            sum += in.nextLong();
        }
        System.out.println(sum);
    }
}
