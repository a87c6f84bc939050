//! Animations as other programs save them: patches on top of the frame before.

use burin_array::{Array, Context};
use burin_system::files::Files;
use burin_system::image;

#[test]
fn a_frame_is_a_patch_blended_over_the_one_before() {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 3, 1);
    encoder.set_color(png::ColorType::GrayscaleAlpha);
    encoder.set_animated(2, 0).unwrap();
    let mut writer = encoder.write_header().unwrap();
    writer.write_image_data(&[51, 255, 51, 255, 51, 255]).unwrap();
    writer.set_frame_dimension(2, 1).unwrap();
    writer.set_frame_position(1, 0).unwrap();
    writer.set_blend_op(png::BlendOp::Over).unwrap();
    writer.write_image_data(&[255, 0, 255, 255]).unwrap();
    writer.finish().unwrap();

    let files = Files { cx: &Context::default(), resolve: &|_| unreachable!("bytes need no file") };
    let (picture, _) = image::read(&files, None, &Array::vector(bytes).into()).unwrap();
    assert_eq!(picture.shape(), [2, 1, 3, 2]);
    let greys = Vec::from_iter(picture.items().step_by(2).filter_map(|item| item.as_real()));
    assert_eq!(greys, [0.2, 0.2, 0.2, 0.2, 0.2, 1.0]);
}
