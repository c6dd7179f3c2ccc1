const BASE: u64 = 1000000000;

fn trim(mut limbs: Vec<u64>) -> Vec<u64> {
    while limbs.last() == Some(&0) {
        limbs.pop();
    }
    limbs
}

fn add(a: &[u64], b: &[u64]) -> Vec<u64> {
    let (mut sum, mut carry) = (Vec::new(), 0);
    for index in 0..a.len().max(b.len()) {
        let total = a.get(index).unwrap_or(&0) + b.get(index).unwrap_or(&0) + carry;
        sum.push(total % BASE);
        carry = total / BASE;
    }
    sum.push(carry);
    trim(sum)
}

fn multiply(a: &[u64], b: &[u64]) -> Vec<u64> {
    let mut product = vec![0; a.len() + b.len()];
    for (i, x) in a.iter().enumerate() {
        let mut carry = 0;
        for (j, y) in b.iter().enumerate() {
            let total = product[i + j] + x * y + carry;
            (product[i + j], carry) = (total % BASE, total / BASE);
        }
        product[i + b.len()] = carry;
    }
    trim(product)
}

fn fibonacci(n: u64) -> (Vec<u64>, Vec<u64>) {
    if n == 0 {
        return (vec![1], Vec::new());
    }
    let (a, b) = fibonacci(n / 2);
    let (previous, current) = (add(&multiply(&a, &a), &multiply(&b, &b)), multiply(&b, &add(&add(&a, &a), &b)));
    if n % 2 == 0 { (previous, current) } else { (current.clone(), add(&previous, &current)) }
}

fn main() {
    let args: Vec<u64> = std::env::args().skip(1).map(|it| it.parse().unwrap()).collect();
    let limbs = (0..args[1]).flat_map(|offset| fibonacci(args[0] + offset).1);
    println!("{}", limbs.fold(0, |hash, limb| (hash * 31 + limb) % 1000000007));
}
